from chunkviz.ui import options

options.show()
