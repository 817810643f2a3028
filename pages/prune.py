from chunkviz.features.tree.page.prune import show

show()
