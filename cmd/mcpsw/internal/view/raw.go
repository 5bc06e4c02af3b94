package view

import (
	"os"
	"os/signal"
	"sync"
	"syscall"

	"golang.org/x/term"
)

const pasteModeOn, pasteModeOff = "\x1b[?2004h", "\x1b[?2004l"

// enterRawMode takes the terminal out of its line mode, which has a limit on length and acts on Ctrl-C itself, and
// has it mark pastes. A signal that ends the program before leave is called puts the terminal back too.
func (c *Console) enterRawMode() (leave func(), err error) {
	c.Flush()
	keyboard := int(c.stdin.Fd())
	signals := catchEndingSignals()
	cooked, err := term.MakeRaw(keyboard)
	if err != nil {
		signal.Stop(signals)
		return nil, err
	}
	marksPastes := c.Msg.Terminal && enableEscapes(c.stderr)
	if marksPastes {
		_, _ = c.stderr.WriteString(pasteModeOn)
	}
	restore := sync.OnceFunc(func() {
		// Nothing can be done about a failure of either.
		if marksPastes {
			_, _ = c.stderr.WriteString(pasteModeOff)
		}
		_ = term.Restore(keyboard, cooked)
		signal.Stop(signals)
		close(signals)
	})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		if caught, isSignal := <-signals; isSignal {
			restore()
			_, _ = c.stderr.WriteString("\n")
			dieOf(caught)
		}
	})
	return func() {
		restore()
		watcher.Wait()
	}, nil
}

// catchEndingSignals leaves alone a signal that the program was started to ignore, as by nohup.
func catchEndingSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(ending) {
			signal.Notify(signals, ending)
		}
	}
	return signals
}

// dieOf ends the program as the signal would have, so that its parent learns the cause. Windows cannot send one.
func dieOf(caught os.Signal) {
	signal.Reset(caught)
	self, err := os.FindProcess(os.Getpid())
	if err != nil || self.Signal(caught) != nil {
		os.Exit(1)
	}
	select {}
}
