package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/segue/segue/asset/pack"
)

const adventure = "github.com/segue/segue/examples/adventure"

// build puts the page, Go's loader, the program and the pack in site.
func build(ctx context.Context, site string) error {
	source, err := goTool(ctx, "list", "-f", "{{.Dir}}", adventure)
	if err != nil {
		return err
	}
	goroot, err := goTool(ctx, "env", "GOROOT")
	if err != nil {
		return err
	}
	report, err := pack.Write(ctx, filepath.Join(site, "pack"), os.DirFS(filepath.Join(source, "assets")), pack.WriteOptions{Exclude: []string{"*.go"}})
	if err != nil {
		return err
	}
	log.Printf("packed %d files into %d KiB; building the program", report.Files, report.PackBytes>>10)
	if _, err := goTool(ctx, "build", "-buildvcs=false", "-o", filepath.Join(site, "adventure.wasm"), adventure); err != nil {
		return err
	}
	for _, file := range []string{filepath.Join(source, "index.html"), filepath.Join(goroot, "lib", "wasm", "wasm_exec.js")} {
		content, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(filepath.Join(site, filepath.Base(file)), content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// goTool runs the go command for the browser, and returns what it prints.
func goTool(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
