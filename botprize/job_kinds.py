"""The kinds of background job that archives, designs and withdrawals queue."""

from recordings.jobs.registry import FILE_REQUEST, register

EXPORT_STUDY = register("export", "botprize.tasks.write_archive", subject=FILE_REQUEST)
IMPORT_STUDY = register("import", "botprize.tasks.read_archive", subject=FILE_REQUEST, reads_upload=True)
ABANDON_IMPORT = register("abandon", "botprize.tasks.abandon_import", subject="judging.study")
EXPORT_DESIGN = register("export-design", "botprize.designs.tasks.write_design", subject=FILE_REQUEST)
COPY_STUDY = register("copy", "botprize.designs.tasks.copy_study", subject=FILE_REQUEST)
START_PILOT = register("pilot", "botprize.designs.tasks.start_pilot", subject=FILE_REQUEST)
WIPE = register("wipe", "botprize.tasks.wipe")
VACUUM = register("vacuum", "botprize.tasks.vacuum")
