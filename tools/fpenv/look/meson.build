fpenv_sources += files('last_look.c', 'seen_files.c', 'unseen_file.c', 'walk.c')
