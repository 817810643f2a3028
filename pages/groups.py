from chunkviz.ui.pages import groups

groups.show()
