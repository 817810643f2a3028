from chunkviz.ui.pages import evolve

evolve.show()
