from chunkviz.ui import data

data.show()
