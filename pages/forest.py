from chunkviz.features.forest.page.main import show

show()
