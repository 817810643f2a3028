from chunkviz.ui import prune

prune.show()
