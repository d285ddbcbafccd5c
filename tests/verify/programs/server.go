// Links much of the standard library, with its assembly. It is only built, never run.
package main

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"text/template"
)

func main() {
	page := template.Must(template.New("page").Parse(os.Args[1]))
	words := regexp.MustCompile(`\w+`)
	http.HandleFunc("/", func(response http.ResponseWriter, request *http.Request) {
		found := words.FindAllString(request.URL.Path, -1)
		if page.Execute(response, found) != nil {
			json.NewEncoder(response).Encode(found)
		}
	})
	http.ListenAndServeTLS("127.0.0.1:0", os.Args[2], os.Args[3], nil)
}
