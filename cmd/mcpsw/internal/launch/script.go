package launch

import (
	"bufio"
	"io"
	"os"
	"strings"
)

// Shebang returns the words of a program's #! line, and reports whether it has that line.
func Shebang(program string) (words []string, isScript bool, err error) {
	const longest = 512
	file, err := os.Open(program)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	first, _ := bufio.NewReader(io.LimitReader(file, longest)).ReadString('\n') // It may be the only line.
	line, isScript := strings.CutPrefix(strings.TrimPrefix(first, "\ufeff"), "#!")
	if !isScript {
		return nil, false, nil
	}
	return strings.Fields(line), true, nil
}
