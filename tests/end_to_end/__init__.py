"""The real `creneau run` process and the real SDKs, against our loopback servers."""
