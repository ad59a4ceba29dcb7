"""Taking the course to a class: the plan in ``course.toml``, and the handout that follows it."""
