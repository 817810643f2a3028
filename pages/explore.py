from chunkviz.features.tree.page.explore import show

show()
