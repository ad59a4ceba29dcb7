"""Bringing the course's new and corrected notebooks to a student, with her work kept."""
