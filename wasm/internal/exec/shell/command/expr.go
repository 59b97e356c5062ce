package command

import (
	"cmp"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// exprLevels lists the operators, from the loosest to the tightest.
var exprLevels = [][]string{{"|"}, {"&"}, {"<", "<=", "=", "==", "!=", ">=", ">"}, {"+", "-"}, {"*", "/", "%"}, {":"}}

var errExprSyntax = errors.New("syntax error. There are: | & < <= = != >= > + - * / % : length ( )")

func expr(c *call) error {
	c.errorStatus = 2
	value, err := c.evaluate(0)
	if err == nil && len(c.args) > 0 {
		err = errExprSyntax
	}
	if err != nil {
		return err
	}
	if c.print(value, "\n"); isNull(value) {
		c.status = 1
	}
	return nil
}

func isNull(value string) bool { return value == "" || value == "0" }

// evaluate eats from c.args an expression whose operators are of this level or tighter.
func (c *call) evaluate(level int) (value string, err error) {
	if level == len(exprLevels) {
		return c.evaluateOperand()
	}
	value, err = c.evaluate(level + 1)
	for err == nil && len(c.args) > 0 && slices.Contains(exprLevels[level], c.args[0]) {
		operator, right := c.args[0], ""
		c.args = c.args[1:]
		if right, err = c.evaluate(level + 1); err == nil {
			value, err = operate(value, operator, right)
		}
	}
	return value, err
}

func (c *call) evaluateOperand() (value string, err error) {
	if len(c.args) == 0 {
		return "", errExprSyntax
	}
	switch value, c.args = c.args[0], c.args[1:]; value {
	case "length":
		value, err = c.evaluateOperand()
		return strconv.Itoa(utf8.RuneCountInString(value)), err
	case "(":
		if value, err = c.evaluate(0); len(c.args) == 0 || c.args[0] != ")" {
			return "", cmp.Or(err, errExprSyntax)
		}
		c.args = c.args[1:]
	}
	return value, err
}

func operate(left, operator, right string) (string, error) {
	a, leftIsNumber := new(big.Int).SetString(left, 10)
	b, rightIsNumber := new(big.Int).SetString(right, 10)
	numbers := leftIsNumber && rightIsNumber
	switch {
	case operator == "|" && isNull(left):
		return cmp.Or(right, "0"), nil
	case operator == "&" && (isNull(left) || isNull(right)):
		return "0", nil
	case operator == "|" || operator == "&":
		return left, nil
	case operator == ":":
		return matchStart(left, right)
	case slices.Contains(exprLevels[2], operator):
		order := strings.Compare(left, right)
		if numbers {
			order = a.Cmp(b)
		}
		if strings.Contains(strings.Replace(operator, "!=", "<>", 1), "<=>"[order+1:order+2]) {
			return "1", nil
		}
		return "0", nil
	case !numbers:
		return "", errors.New("non-integer argument")
	case b.Sign() == 0 && (operator == "/" || operator == "%"):
		return "", errors.New("division by zero")
	}
	return map[string]func(x, y *big.Int) *big.Int{"+": a.Add, "-": a.Sub, "*": a.Mul, "/": a.Quo, "%": a.Rem}[operator](a, b).String(), nil
}

// matchStart gives the first group of a match at the start of text or, if there is no group, its length.
func matchStart(text, source string) (string, error) {
	re, err := compileRegex(source, basic, "^", "")
	if err != nil {
		return "", err
	}
	match := append(re.find(text, 1), []int{0, 0})[0]
	if re.groups() > 0 {
		return replacementPart(`\1`, text, match), nil
	}
	return strconv.Itoa(utf8.RuneCountInString(text[:match[1]])), nil
}
