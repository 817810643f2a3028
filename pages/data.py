from chunkviz.features.data.page.main import show

show()
