#!/bin/sh
# Usage: release.sh TAG FILE. Publishes the tag's release with the file attached.
# An immutable release takes no file once it is published, so the file goes to the draft.
set -eu
tag=$1 file=$2

if ! draft=$(gh release view "$tag" --json isDraft --jq .isDraft); then
  gh release create "$tag" --draft --verify-tag --generate-notes
  draft=true
fi
if ! gh release upload "$tag" "$file" --clobber; then
  if [ "$draft" = false ]; then
    echo "::error::$tag was published before its file was attached. If it is immutable, push a new tag and let this workflow publish it."
  fi
  exit 1
fi
if [ "$draft" = true ]; then
  gh release edit "$tag" --draft=false
fi
