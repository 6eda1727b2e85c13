# Pushing a tag such as v0.1.0 publishes the image, and drafts a release with the files that clusterctl reads.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
  packages: write
jobs:
  release:
    runs-on: ubuntu-24.04
    env:
      VERSION: ${{ github.ref_name }}
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
        cache: false
    - name: Build
      run: |
        echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >> "$GITHUB_ENV"
        make release IMAGE="ghcr.io/${GITHUB_REPOSITORY,,}"
    - name: Push the image
      env:
        TOKEN: ${{ github.token }}
      run: |
        skopeo login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<< "$TOKEN"
        skopeo copy --all "oci-archive:dist/manager-$VERSION.oci.tar" "docker://$IMAGE:$VERSION"
    - name: Draft the release
      env:
        GH_TOKEN: ${{ github.token }}
      run: gh release create "$VERSION" --draft --verify-tag --generate-notes "dist/infrastructure-aso/$VERSION"/*
