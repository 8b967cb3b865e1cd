formatVersion: 1

# Every other key is optional. To publish from this repository, set:
#
# layout: repository
# metadata:
#   repository: https://github.com/OWNER/REPOSITORY

targets:
