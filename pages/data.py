from chunkviz.ui.pages import data

data.show()
