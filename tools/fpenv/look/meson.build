fpenv_sources += files('last_look.c', 'unseen_file.c', 'walk.c')
