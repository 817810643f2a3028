from chunkviz.ui.pages import options

options.show()
