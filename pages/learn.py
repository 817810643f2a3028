from chunkviz.ui.pages import learn

learn.show()
