package install

import (
	"net/url"
	"os"
	"runtime"

	. "github.com/onsi/gomega"
)

func imageDir(name string) string  { return "images/" + url.QueryEscape(name) }
func imageRoot(name string) string { return imageDir(name) + "/root" }

// stageImage lays out the files of an image: a program on PATH, at the start of entrypoint, and the libraries that it links.
func (s *shell) stageImage(name, program string, entrypoint ...string) {
	s.run(`program=$(type -P "$1") root=$2
		mkdir -p "$root"
		ln -s "$program" "$root$3"
		for library in $(ldd "$program" 2>/dev/null | grep -o '/[^ ]*'); do cp --parents "$library" "$root"; done`, program, imageRoot(name), entrypoint[0])
	s.write(imageDir(name)+"/manifest.json", s.json([]map[string]any{{"Config": "config.json", "RepoTags": []string{name}, "Layers": []string{"layer.tar"}}}))
	s.write(imageDir(name)+"/config.json", s.json(map[string]any{
		"os": "linux", "architecture": runtime.GOARCH,
		"config": map[string]any{"User": "65532:65532", "Entrypoint": entrypoint},
		"rootfs": map[string]any{"type": "layers", "diff_ids": []string{"sha256:LAYER"}},
	}))
}

// loadImages gives containerd the staged images, uncompressed in the format of docker save, and the release's own archive.
func (s *shell) loadImages() {
	images, err := os.ReadDir(s.path("images"))
	s.Expect(err).NotTo(HaveOccurred())
	for _, image := range images {
		s.run(`packed=$(mktemp --directory --tmpdir=/run)
			tar --create --dereference --sort=name --mtime=@0 --mode=a+rX --file "$packed/layer.tar" --directory "$1/root" .
			sed "s/LAYER/$(sha256sum "$packed/layer.tar" | cut -c -64)/" "$1/config.json" > "$packed/config.json"
			cp "$1/manifest.json" "$packed"
			tar --create --directory "$packed" manifest.json config.json layer.tar | ctr images import -
			rm -r "$packed"`, "images/"+image.Name())
	}
	s.run(`ctr images import --base-name "$1" "repository/manager-$2.oci.tar" && ctr images tag "$1:$2" "$1:$3"`, providerImage, thisVersion, nextVersion)
}
