from chunkviz.features.runs.page.main import show

show()
