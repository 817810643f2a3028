from chunkviz.ui.pages import forest

forest.show()
