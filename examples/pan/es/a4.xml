<author lang="es">
	<documents>
		<document><![CDATA[El tiempo en Villaclara a las 00:00 | Temperatura: 11 °C | Humedad: 68 % https://example.org/t0 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 02:00 | Temperatura: 10 °C | Humedad: 70 % https://example.org/t2 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 04:00 | Temperatura: 9 °C | Humedad: 72 % https://example.org/t4 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 06:00 | Temperatura: 9 °C | Humedad: 72 % https://example.org/t6 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 08:00 | Temperatura: 13 °C | Humedad: 64 % https://example.org/t8 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 10:00 | Temperatura: 17 °C | Humedad: 56 % https://example.org/t10 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 12:00 | Temperatura: 21 °C | Humedad: 48 % https://example.org/t12 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 14:00 | Temperatura: 23 °C | Humedad: 44 % https://example.org/t14 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 16:00 | Temperatura: 22 °C | Humedad: 46 % https://example.org/t16 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 18:00 | Temperatura: 19 °C | Humedad: 52 % https://example.org/t18 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 20:00 | Temperatura: 15 °C | Humedad: 60 % https://example.org/t20 #clima]]></document>
		<document><![CDATA[El tiempo en Villaclara a las 22:00 | Temperatura: 12 °C | Humedad: 66 % https://example.org/t22 #clima]]></document>
	</documents>
</author>
