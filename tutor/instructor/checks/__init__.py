"""What `tutor check` looks for, by what each check needs: the course, the text alone, or a draw."""
