from chunkviz.ui import forest

forest.show()
