package lobby

const EchoWithin = echoWithin
