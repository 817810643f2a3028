from chunkviz.ui import explore

explore.show()
