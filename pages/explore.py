from chunkviz.ui.pages import explore

explore.show()
