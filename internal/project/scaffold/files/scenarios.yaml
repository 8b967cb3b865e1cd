# plugfest test plays these in each client, with a stub for the model. They are not shipped.
formatVersion: 1

scenarios:
  - name: the skill's instructions reach the model
    prompt: Write the release notes
    steps:
      - skill: release-notes
        expect: {told: Put breaking changes first}

  # A hook is tested in the same way:
  #
  # - name: a forced push is refused
  #   steps:
  #     - shell: git push --force
  #       expect: {blocked: true, told: use a branch}
