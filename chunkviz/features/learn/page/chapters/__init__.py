"""Each step is a function from the Lesson to one Screen."""
