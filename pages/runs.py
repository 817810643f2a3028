from chunkviz.ui.pages import runs

runs.show()
