agent: gardener
