"""The files of learning management systems: their downloads, grade sheets and feedback zips."""
