from chunkviz.ui.pages import prune

prune.show()
