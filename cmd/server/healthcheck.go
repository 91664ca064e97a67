package main

import (
	"fmt"
	"net"
	"net/http"
	"time"
)

// checkHealth is the probe of a container that holds no other program.
func checkHealth(addr string) error {
	address, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return err
	}
	if address.IP == nil || address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	request, err := http.NewRequest(http.MethodGet, "http://"+address.String()+"/readyz", nil)
	if err != nil {
		return err
	}
	request.Host = "localhost"
	// Its own transport, so that no proxy of the environment is asked.
	client := http.Client{Timeout: 3 * time.Second, Transport: &http.Transport{}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server is not ready: %s", response.Status)
	}
	return nil
}
