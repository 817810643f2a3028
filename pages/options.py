from chunkviz.features.options.page.main import show

show()
