"""What every command is built from: options, files, progress and exit statuses."""
