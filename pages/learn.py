from chunkviz.features.learn.page.main import show

show()
