#!/usr/bin/env bash
# Usage, in a clone: scripts/publish_notebooks.sh SITE
# Replaces the `colab` branch of `origin` with the notebooks and packages of the built site.
set -euo pipefail

GIT_DIR=$(git rev-parse --absolute-git-dir)
cd "$1"
export GIT_DIR GIT_WORK_TREE=$PWD GIT_INDEX_FILE=$GIT_DIR/colab-index
trap 'rm -f "$GIT_INDEX_FILE"' EXIT

# Notebooks that are already in people's hands install earlier versions, so the site keeps those.
published=$(git ls-remote --heads origin refs/heads/colab)
if [[ -n $published ]]; then
  git fetch --quiet origin refs/heads/colab
  git ls-tree -r --name-only FETCH_HEAD | while read -r path; do
    if [[ $path == *.whl && ! -e $path ]]; then git show "FETCH_HEAD:$path" >"$path"; fi
  done
fi

# One commit with no parent, so that clones do not grow with every publication.
git add --force ':(glob)**/notebooks/*'
commit=$(git commit-tree -m "Publish the notebooks of $(git rev-parse HEAD)" "$(git write-tree)")
git push --force origin "$commit:refs/heads/colab"
