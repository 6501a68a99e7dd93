package dev.hideseek.consumer;

class LocalBrokerGuaranteesTest extends GuaranteesSuite {}
