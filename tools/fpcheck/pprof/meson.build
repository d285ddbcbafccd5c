fpcheck_sources += files(
  'original.c',
  'writer.c',
)

# At configure time, so that the linters find the header without a build.
protoc = [find_program('protoc-c'), '--proto_path', meson.current_source_dir(), '--c_out', '.', '@INPUT@']
configure_file(input: 'profile.proto', output: 'profile.pb-c.h', command: protoc)
fpcheck_needs += declare_dependency(
  link_with: static_library(
    'profile',
    configure_file(input: 'profile.proto', output: 'profile.pb-c.c', command: protoc),
    dependencies: fpcheck_needs,
  ),
)
