package command

import (
	"maps"
	"slices"
)

// A command reports a failure with one operand by call.reportError, and returns what ends it.
type command func(*call) error

var table = map[string]command{
	"awk": awkCommand, "base64": base64Command, "basename": basename, "cat": cat, "chmod": chmod, "cmp": cmpCommand, "column": column, "comm": comm,
	"cp": cp, "cut": cut, "date": date, "diff": diff, "dirname": dirname, "du": du, "echo": echo, "egrep": grep,
	"env": env, "expand": expand, "expr": expr, "false": falseCommand, "fgrep": grep, "find": find, "fold": fold, "grep": grep,
	"head": head, "jq": jq, "ls": ls, "md5sum": checksum, "mkdir": mkdir, "mktemp": mktemp, "mv": mv, "nl": nl,
	"od": od, "paste": paste, "printenv": printenv, "printf": printf, "pwd": pwd, "readlink": readlink, "realpath": realpath, "rev": rev, "rm": rm,
	"rmdir": rmdir, "sed": sedCommand, "seq": seq, "sha1sum": checksum, "sha256sum": checksum, "shuf": shuf, "sleep": sleep,
	"sort": sortCommand, "stat": stat, "tac": tac, "tail": tail, "tee": tee, "timeout": timeout, "touch": touch,
	"tr": tr, "tree": tree, "true": trueCommand, "uniq": uniq, "wc": wc, "xargs": xargs, "xxd": xxd, "yes": yes,
}

// Names lists the commands.
func Names() []string { return slices.Sorted(maps.Keys(table)) }
