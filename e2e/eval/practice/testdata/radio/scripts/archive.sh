#!/bin/sh
set -e
mkdir -p archive
cp recordings/*.mp3 archive/
