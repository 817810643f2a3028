from chunkviz.ui import learn

learn.show()
