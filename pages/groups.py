from chunkviz.features.groups.page.main import show

show()
