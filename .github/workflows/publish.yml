name: Publish

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  # Apart from publishing, so that no dependency's code runs where a token can be had.
  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check that the tag names both versions
        run: |
          for file in package.json .claude-plugin/plugin.json; do
            version=$(jq -r .version "$file")
            if [ "v$version" != "$GITHUB_REF_NAME" ]; then
              echo "::error file=$file::The version is $version, but the tag is $GITHUB_REF_NAME"
              exit 1
            fi
          done
      - run: .ci/run
      - name: Pack, naming this repository as npm's provenance check requires
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: tiergear-*.tgz

  publish:
    needs: pack
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      id-token: write
    steps:
      # Trusted publishing needs npm 11.5.1 or later, which Node 24 brings.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/download-artifact@v5
        with:
          name: package
      - run: npm publish ./tiergear-*.tgz --access public --tag "$DIST_TAG"
        env:
          DIST_TAG: ${{ github.event.release.prerelease && 'next' || 'latest' }}
