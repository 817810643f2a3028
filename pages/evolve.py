from chunkviz.features.evolve.page.main import show

show()
